<configuration>
  <!-- No appender: the tests provoke errors on purpose, and read the log where it matters. -->
  <root level="INFO"/>
</configuration>
