<?xml version="1.0" encoding="UTF-8"?>
<!-- Waypost starts at level 60, ahead of the bundles that use it, which Karaf starts at 80. Its optional
     parts start just before, since the hub does not wait for one that has not been told to start. -->
<features xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" name="waypost-${project.version}">

  <feature name="waypost" version="${project.version}" description="The Waypost message hub">
    <feature version="${project.version}">waypost-auth</feature>
    <feature version="${project.version}">waypost-broker</feature>
    <feature version="${project.version}">waypost-siena-filters</feature>
    <feature version="${project.version}">waypost-queue</feature>
    <feature version="${project.version}">waypost-overlay</feature>
    <feature version="${project.version}">waypost-mqtt</feature>
    <feature version="${project.version}">waypost-event-admin</feature>
    <feature version="${project.version}">waypost-console</feature>
    <feature version="${project.version}">waypost-multicast-hello</feature>
    <feature version="${project.version}">waypost-stage-manager</feature>
    <feature version="${project.version}">waypost-client</feature>
    <feature version="${project.version}">waypost-shell</feature>
  </feature>

  <feature name="waypost-protocol" version="${project.version}" description="Messages, topics and frames">
    <bundle start-level="60" dependency="true">mvn:com.fasterxml.jackson.core/jackson-core/${jackson.version}</bundle>
    <bundle start-level="60">mvn:io.waypost/waypost-protocol/${project.version}</bundle>
  </feature>

  <feature name="waypost-transport-mina" version="${project.version}" description="The ka, tls, tcp and udp transports">
    <feature>scr</feature>
    <feature version="${project.version}">waypost-protocol</feature>
    <!-- Stock Karaf's scr feature fetches all of these, even those that it then leaves out, and Karaf ships none.
         Naming them here puts them in the .kar. -->
    <bundle start-level="30" dependency="true">mvn:org.osgi/org.osgi.service.component/1.5.1</bundle>
    <bundle start-level="30" dependency="true">mvn:org.apache.felix/org.apache.felix.scr/2.2.6</bundle>
    <bundle start-level="30" dependency="true">mvn:org.apache.felix/org.apache.felix.inventory/1.1.0</bundle>
    <bundle start-level="30" dependency="true">mvn:org.apache.felix/org.apache.felix.webconsole.plugins.ds/2.2.0</bundle>
    <bundle start-level="30" dependency="true">mvn:org.apache.karaf.scr/org.apache.karaf.scr.management/${karaf.version}</bundle>
    <bundle start-level="30" dependency="true">mvn:org.apache.karaf.scr/org.apache.karaf.scr.state/${karaf.version}</bundle>
    <bundle start-level="60">mvn:org.apache.mina/mina-core/${mina.version}</bundle>
    <bundle start-level="60">mvn:io.waypost/waypost-transport-mina/${project.version}</bundle>
  </feature>

  <feature name="waypost-dispatcher" version="${project.version}" description="Listeners and sessions">
    <feature version="${project.version}">waypost-transport-mina</feature>
    <configfile finalname="${karaf.etc}/io.waypost.dispatcher.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/dispatcher</configfile>
    <bundle start-level="60">mvn:io.waypost/waypost-dispatcher/${project.version}</bundle>
  </feature>

  <feature name="waypost-auth" version="${project.version}" description="Users, roles and rules">
    <feature>jaas</feature>
    <feature version="${project.version}">waypost-dispatcher</feature>
    <configfile finalname="${karaf.etc}/io.waypost.auth.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/auth</configfile>
    <bundle start-level="60">mvn:io.waypost/waypost-auth/${project.version}</bundle>
  </feature>

  <feature name="waypost-broker" version="${project.version}" description="Publish and subscribe">
    <feature version="${project.version}">waypost-store</feature>
    <configfile finalname="${karaf.etc}/io.waypost.broker.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/broker</configfile>
    <bundle start-level="60">mvn:io.waypost/waypost-broker/${project.version}</bundle>
  </feature>

  <feature name="waypost-siena-filters" version="${project.version}" description="Content filters and sequences">
    <feature version="${project.version}">waypost-broker</feature>
    <configfile finalname="${karaf.etc}/io.waypost.filters.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/filters</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-siena-filters/${project.version}</bundle>
  </feature>

  <feature name="waypost-store" version="${project.version}" description="The hub's disk">
    <feature version="${project.version}">waypost-dispatcher</feature>
    <configfile finalname="${karaf.etc}/io.waypost.store.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/store</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-rocksdb/${project.version}</bundle>
    <bundle start-level="59">mvn:io.waypost/waypost-store/${project.version}</bundle>
  </feature>

  <feature name="waypost-queue" version="${project.version}" description="Queues, durable subscriptions and mailboxes">
    <feature version="${project.version}">waypost-broker</feature>
    <feature version="${project.version}">waypost-store</feature>
    <configfile finalname="${karaf.etc}/io.waypost.queue.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/queue</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-queue/${project.version}</bundle>
  </feature>

  <feature name="waypost-queue-kafka" version="${project.version}" description="Queues on Apache Kafka" install="manual">
    <feature version="${project.version}">waypost-queue</feature>
    <!-- Kafka's client logs a page for each consumer, and each failed dial. The hub's status has what matters. -->
    <config name="org.ops4j.pax.logging" append="true">
      log4j2.logger.waypost-kafka.name = org.apache.kafka
      log4j2.logger.waypost-kafka.level = ERROR
    </config>
    <configfile finalname="${karaf.etc}/io.waypost.kafka.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/kafka</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-queue-kafka/${project.version}</bundle>
  </feature>

  <feature name="waypost-overlay" version="${project.version}" description="Links and routing between hubs">
    <feature version="${project.version}">waypost-broker</feature>
    <configfile finalname="${karaf.etc}/io.waypost.overlay.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/overlay</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-overlay/${project.version}</bundle>
  </feature>

  <feature name="waypost-mqtt" version="${project.version}" description="MQTT 3.1.1 and 5.0">
    <feature version="${project.version}">waypost-queue</feature>
    <configfile finalname="${karaf.etc}/io.waypost.mqtt.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/mqtt</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-mqtt/${project.version}</bundle>
  </feature>

  <feature name="waypost-event-admin" version="${project.version}" description="The bridge to OSGi Event Admin">
    <feature>eventadmin</feature>
    <feature version="${project.version}">waypost-broker</feature>
    <feature version="${project.version}">waypost-client</feature>
    <configfile finalname="${karaf.etc}/io.waypost.events.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/events</configfile>
    <bundle start-level="60">mvn:io.waypost/waypost-event-admin/${project.version}</bundle>
  </feature>

  <feature name="waypost-console" version="${project.version}" description="The web page, the HTTP API, metrics and health">
    <feature version="${project.version}">waypost-client</feature>
    <configfile finalname="${karaf.etc}/io.waypost.console.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/console</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-console/${project.version}</bundle>
  </feature>

  <feature name="waypost-multicast-hello" version="${project.version}" description="Announces the hub">
    <feature version="${project.version}">waypost-dispatcher</feature>
    <configfile finalname="${karaf.etc}/io.waypost.hello.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/hello</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-multicast-hello/${project.version}</bundle>
  </feature>

  <feature name="waypost-stage-manager" version="${project.version}" description="Runs worker processes">
    <feature version="${project.version}">waypost-dispatcher</feature>
    <configfile finalname="${karaf.etc}/io.waypost.stage.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/stage</configfile>
    <bundle start-level="59">mvn:io.waypost/waypost-stage-manager/${project.version}</bundle>
  </feature>

  <feature name="waypost-client" version="${project.version}" description="The Java API, and the Hub service">
    <feature version="${project.version}">waypost-dispatcher</feature>
    <bundle start-level="60" dependency="true">mvn:com.fasterxml.jackson.core/jackson-annotations/${jackson-annotations.version}</bundle>
    <bundle start-level="60" dependency="true">mvn:com.fasterxml.jackson.core/jackson-databind/${jackson.version}</bundle>
    <bundle start-level="60">mvn:io.waypost/waypost-client/${project.version}</bundle>
  </feature>

  <feature name="waypost-cli" version="${project.version}" description="The verbs that the shell shares with bin/waypost">
    <feature version="${project.version}">waypost-client</feature>
    <bundle start-level="60" dependency="true">mvn:info.picocli/picocli/${picocli.version}</bundle>
    <bundle start-level="60" dependency="true">mvn:org.hdrhistogram/HdrHistogram/${hdrhistogram.version}</bundle>
    <bundle start-level="60">mvn:io.waypost/waypost-cli/${project.version}</bundle>
  </feature>

  <feature name="waypost-shell" version="${project.version}" description="The waypost:* commands">
    <feature>shell</feature>
    <feature version="${project.version}">waypost-auth</feature>
    <feature version="${project.version}">waypost-cli</feature>
    <configfile finalname="${karaf.etc}/org.apache.karaf.command.acl.waypost.cfg">mvn:io.waypost/waypost-features/${project.version}/cfg/acl</configfile>
    <bundle start-level="30" dependency="true">mvn:org.bouncycastle/bcprov-jdk18on/${bouncycastle.version}</bundle>
    <bundle start-level="30" dependency="true">mvn:org.bouncycastle/bcutil-jdk18on/${bouncycastle.version}</bundle>
    <bundle start-level="30" dependency="true">mvn:org.bouncycastle/bcpkix-jdk18on/${bouncycastle.version}</bundle>
    <bundle start-level="60" dependency="true">mvn:de.siegmar/fastcsv/${fastcsv.version}</bundle>
    <bundle start-level="60">mvn:io.waypost/waypost-shell/${project.version}</bundle>
  </feature>
</features>
