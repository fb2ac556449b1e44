<Configuration>
  <Appenders><File name="file" fileName="${sys:user.home}/log4j2.log"/></Appenders>
  <Loggers><Root level="info"><AppenderRef ref="file"/></Root></Loggers>
</Configuration>
