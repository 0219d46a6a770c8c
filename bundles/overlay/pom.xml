<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-overlay</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Overlay</name>
  <description>Links and routing between hubs.</description>

  <properties>
    <bundle.name>io.waypost.overlay</bundle.name>
    <waypost.part>overlay;optional</waypost.part>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-broker</artifactId>
    </dependency>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-siena-filters</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
