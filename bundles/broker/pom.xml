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
    <waypost.ownImports>io.waypost.broker;io.waypost.broker.trace;${waypost.sameMinor}</waypost.ownImports>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-store</artifactId>
    </dependency>
  </dependencies>
</project>
