@echo off
rem The command line. Takes what redis-cli takes; see --help. JAVA_OPTS adds JVM flags.
setlocal
for %%h in ("%~dp0..") do set "home_folder=%%~fh"
call "%home_folder%\lib\find-java.cmd" || exit /b 1

"%java%" -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m -XX:MaxRAMPercentage=50 --enable-native-access=ALL-UNNAMED ^
  %JAVA_OPTS% -cp "%home_folder%\tools\*" io.mortise.cli.Main %*
exit /b %errorlevel%
