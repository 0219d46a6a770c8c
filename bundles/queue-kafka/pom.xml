<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-queue-kafka</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Queues on Kafka</name>
  <description>The queue provider that keeps queues on Apache Kafka.</description>

  <properties>
    <bundle.name>io.waypost.kafka</bundle.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-queue</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.felix</groupId>
        <artifactId>maven-bundle-plugin</artifactId>
        <configuration>
          <instructions>
            <!-- Kafka's client is no bundle. Other producers may use any of its codecs. -->
            <Embed-Dependency>kafka-clients|zstd-jni|lz4-java|snappy-java</Embed-Dependency>
            <Embed-Transitive>true</Embed-Transitive>
            <Import-Package>
              !org.jspecify.*,io.waypost.*,org.osgi.*,org.slf4j,javax.*,org.ietf.jgss,
              org.slf4j.*;resolution:=optional,com.fasterxml.jackson.*;resolution:=optional,sun.misc;resolution:=optional,!*
            </Import-Package>
          </instructions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
