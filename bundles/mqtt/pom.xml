<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-mqtt</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: MQTT</name>
  <description>MQTT 3.1.1 and 5.0, translated to the hub's frames.</description>

  <properties>
    <bundle.name>io.waypost.mqtt</bundle.name>
    <waypost.part>mqtt;optional</waypost.part>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-store</artifactId>
    </dependency>
  </dependencies>
</project>
