<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-queue</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Queue</name>
  <description>Work queues, durable subscriptions and mailboxes.</description>

  <properties>
    <bundle.name>io.waypost.queue</bundle.name>
    <waypost.part>queue;optional</waypost.part>
    <waypost.ownImports>io.waypost.queue;${waypost.sameMinor}</waypost.ownImports>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-broker</artifactId>
    </dependency>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-store</artifactId>
    </dependency>
  </dependencies>
</project>
