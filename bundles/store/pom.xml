<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-store</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: Store</name>
  <description>Ordered keys, atomic batches and one sync, on RocksDB.</description>

  <properties>
    <bundle.name>io.waypost.store</bundle.name>
    <waypost.part>store;optional</waypost.part>
    <waypost.ownImports>io.waypost.store;${waypost.sameMinor}</waypost.ownImports>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-dispatcher</artifactId>
    </dependency>
    <dependency>
      <groupId>io.waypost</groupId>
      <artifactId>waypost-rocksdb</artifactId>
    </dependency>
  </dependencies>
</project>
