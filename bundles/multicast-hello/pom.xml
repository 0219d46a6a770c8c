<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-multicast-hello</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Multicast hello</name>
  <description>Announces the hub.</description>

  <properties>
    <bundle.name>io.waypost.multicast</bundle.name>
    <waypost.part>hello;optional</waypost.part>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-dispatcher</artifactId>
    </dependency>
  </dependencies>
</project>
