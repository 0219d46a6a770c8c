<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-stage-manager</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Stage manager</name>
  <description>Runs worker processes for clients.</description>

  <properties>
    <bundle.name>io.waypost.stage</bundle.name>
    <waypost.part>stage-manager;optional</waypost.part>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-dispatcher</artifactId>
    </dependency>
  </dependencies>
</project>
