<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-broker</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Broker</name>
  <description>Subscriptions and publishing.</description>

  <properties>
    <bundle.name>io.waypost.broker</bundle.name>
    <waypost.part>broker</waypost.part>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-dispatcher</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.felix</groupId>
        <artifactId>maven-bundle-plugin</artifactId>
        <configuration>
          <instructions>
            <!-- An updated broker must use the same hook interfaces as the bundles that are running, or it would not see their hooks. -->
            <Import-Package>!org.jspecify.*,io.waypost.broker,*</Import-Package>
            <Export-Package>io.waypost.broker</Export-Package>
            <Private-Package>io.waypost.broker.internal</Private-Package>
          </instructions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
