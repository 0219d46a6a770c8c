<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-siena-filters</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Siena filters</name>
  <description>Matches messages against content filters and sequences.</description>

  <properties>
    <bundle.name>io.waypost.siena</bundle.name>
    <waypost.part>filters;optional</waypost.part>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-broker</artifactId>
    </dependency>
  </dependencies>
</project>
