@echo off
rem Creates a data folder from a backup; see --help. JAVA_OPTS adds JVM flags.
setlocal
for %%h in ("%~dp0..") do set "home_folder=%%~fh"
call "%home_folder%\lib\find-java.cmd" || exit /b 1

"%java%" -XX:MaxRAMPercentage=70 %JAVA_OPTS% -cp "%home_folder%\tools\*;%home_folder%\lib\*;%home_folder%\bundles\*" ^
  io.mortise.distribution.check.Restore %*
exit /b %errorlevel%
