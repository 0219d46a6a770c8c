<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-bundles</artifactId>
  <packaging>pom</packaging>
  <name>Waypost :: Bundles</name>
  <description>The build rule that every bundle shares.</description>

  <modules>
    <module>protocol</module>
    <module>transport-mina</module>
    <module>dispatcher</module>
    <module>auth</module>
    <module>broker</module>
    <module>siena-filters</module>
    <module>rocksdb</module>
    <module>store</module>
    <module>queue</module>
    <module>queue-kafka</module>
    <module>overlay</module>
    <module>mqtt</module>
    <module>event-admin</module>
    <module>console</module>
    <module>multicast-hello</module>
    <module>stage-manager</module>
    <module>client</module>
    <module>cli</module>
    <module>shell</module>
    <module>offline</module>
  </modules>

  <properties>
    <!-- Set by a bundle that the hub waits for before it calls itself ready. -->
    <waypost.part/>
    <!-- A bundle imports the packages of its own services, so that after an update it shares them with the bundles that
         are running. They have to be named: bnd does it unasked only when an earlier build has left a manifest. -->
    <waypost.ownImports/>
    <waypost.sameMinor>version="$${range;[==,=+);${version_cleanup;${project.version}}}"</waypost.sameMinor>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.felix</groupId>
        <artifactId>maven-bundle-plugin</artifactId>
        <version>6.2.0</version>
        <extensions>true</extensions>
        <configuration>
          <instructions>
            <Bundle-SymbolicName>${bundle.name}</Bundle-SymbolicName>
            <Automatic-Module-Name>${bundle.name}</Automatic-Module-Name>
            <!-- Every package that is not named internal is exported. -->
            <Export-Package>{local-packages};-noimport:=false</Export-Package>
            <Import-Package>!org.jspecify.*,${waypost.ownImports},*</Import-Package>
            <Waypost-Part>${waypost.part}</Waypost-Part>
          </instructions>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
