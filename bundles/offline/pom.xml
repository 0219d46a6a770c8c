<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-offline</artifactId>
  <packaging>jar</packaging>
  <name>Waypost :: Offline verbs</name>
  <description>The verbs of bin/waypost that work on the files of a hub that is not running. Not a bundle.</description>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-queue</artifactId>
    </dependency>
  </dependencies>
</project>
