<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>zip</id>
  <baseDirectory>${zip.name}</baseDirectory>

  <files>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>src/zip/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/zip/conf</directory>
      <outputDirectory>conf</outputDirectory>
    </fileSet>
    <!-- An empty folder. -->
    <fileSet>
      <directory>src/zip</directory>
      <outputDirectory>plugins</outputDirectory>
      <excludes>
        <exclude>*/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>

  <!-- The two lists are the same: what is not on the class path is a bundle. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>io.mortise:mortise-host</include>
        <include>io.mortise:mortise-api</include>
        <include>org.apache.felix:org.apache.felix.framework</include>
        <include>org.osgi:org.osgi.service.log</include>
        <include>com.fasterxml.jackson.core:jackson-core</include>
        <include>org.slf4j:*</include>
        <include>ch.qos.logback:*</include>
      </includes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>bundles</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>io.mortise:mortise-host</exclude>
        <exclude>io.mortise:mortise-api</exclude>
        <exclude>org.apache.felix:org.apache.felix.framework</exclude>
        <exclude>org.osgi:org.osgi.service.log</exclude>
        <exclude>com.fasterxml.jackson.core:jackson-core</exclude>
        <exclude>org.slf4j:*</exclude>
        <exclude>ch.qos.logback:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
