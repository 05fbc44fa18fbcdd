<?xml version="1.0" encoding="UTF-8"?>
<!-- TorchServe's own configuration writes several lines, and files, for every request. -->
<Configuration>
  <Appenders>
    <Console name="stderr" target="SYSTEM_ERR">
      <PatternLayout alwaysWriteExceptions="false"
        pattern='{"time":"%d{ISO8601}","level":"%p{lowerCase=true}","service":"torchserve","event":"%enc{%m%notEmpty{ %ex{1}}}{JSON}"}%n'/>
    </Console>
  </Appenders>
  <Loggers>
    <Logger name="org.pytorch.serve.ModelServer" level="info"/>
    <Root level="warn"><AppenderRef ref="stderr"/></Root>
  </Loggers>
</Configuration>
