<?xml version="1.0" encoding="UTF-8"?>
<property-edits xmlns="http://karaf.apache.org/tools/property-edits/1.0.0">
  <edits>
    <edit>
      <file>org.apache.karaf.shell.cfg</file>
      <operation>put</operation>
      <key>sshHost</key>
      <value>127.0.0.1</value>
    </edit>
    <!-- Karaf 4.4 describes no Java after 21 to its bundles. -->
    <edit>
      <file>config.properties</file>
      <operation>put</operation>
      <key>eecap-25</key>
      <value>${eecap-21}, osgi.ee; osgi.ee="JavaSE"; version:List&lt;Version&gt;="22.0,23.0,24.0,25.0"</value>
    </edit>
    <!-- Karaf's bundles are woven to call this package. -->
    <edit>
      <file>config.properties</file>
      <operation>extend</operation>
      <key>org.osgi.framework.bootdelegation</key>
      <value>io.waypost.boot</value>
    </edit>
  </edits>
</property-edits>
