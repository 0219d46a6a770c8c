<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.waypost</groupId>
    <artifactId>waypost-bundles</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waypost-rocksdb</artifactId>
  <packaging>bundle</packaging>
  <name>Waypost :: RocksDB</name>
  <description>RocksDB's Java library as a bundle of its own, so that its native code loads once however often the store is updated.</description>

  <properties>
    <bundle.name>io.waypost.rocksdb</bundle.name>
    <rocksdb.version>11.14.0</rocksdb.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
      <version>${rocksdb.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.felix</groupId>
        <artifactId>maven-bundle-plugin</artifactId>
        <configuration>
          <instructions>
            <Export-Package>org.rocksdb.*;version=${rocksdb.version};-noimport:=true</Export-Package>
            <!-- The libraries for other processors would more than double the distribution. -->
            <Embed-Dependency>rocksdbjni;inline=org/**|librocksdbjni-linux64*|librocksdbjni-linux-aarch64*|librocksdbjni-osx*|librocksdbjni-win64*</Embed-Dependency>
          </instructions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
