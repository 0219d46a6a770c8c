<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-dispatcher</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Dispatcher</name>
  <description>Sessions, outboxes, back-pressure and the extension API.</description>

  <properties>
    <bundle.name>io.waypost.dispatcher</bundle.name>
    <waypost.ownImports>io.waypost.dispatcher;io.waypost.dispatcher.access;io.waypost.dispatcher.config;io.waypost.dispatcher.gateway;io.waypost.dispatcher.hubs;${waypost.sameMinor}</waypost.ownImports>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
