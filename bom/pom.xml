<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.waypost</groupId>
  <artifactId>waypost-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Waypost :: BOM</name>
  <description>The versions of Waypost's artifacts, to import into a build.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-protocol</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-transport-mina</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-dispatcher</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-auth</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-broker</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-multicast-hello</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-stage-manager</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.waypost</groupId>
        <artifactId>waypost-shell</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
