<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-client</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Client</name>
  <description>The Java API, for a plain JVM and for bundles.</description>

  <properties>
    <bundle.name>io.waypost.client</bundle.name>
    <waypost.ownImports>io.waypost.client;${waypost.sameMinor}</waypost.ownImports>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-transport-mina</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
