@echo off
rem Starts Mortise. Takes what redis-server takes: [config-file] [--name value ...]
rem JAVA_OPTS adds JVM flags, and overrides those in lib\jvm.
setlocal
for %%h in ("%~dp0..") do set "home_folder=%%~fh"
call "%home_folder%\lib\find-java.cmd" || exit /b 1

set "flags=%home_folder%\lib\jvm"
for /f "usebackq eol=# delims=" %%s in ("%flags%\sizes.txt") do set "%%s"
set /a "young_mb=young_base + young_per_core * NUMBER_OF_PROCESSORS"
if %young_mb% gtr %young_most% set "young_mb=%young_most%"
set /a "initial_mb=young_mb + first_heap_beyond_young"
set "young=-Xmn%young_mb%m"
set "initial_heap=-Xms%initial_mb%m"
set collector="@%flags%\collector.args"
set max_heap="@%flags%\max-heap.args"
set growth="@%flags%\growth.args"
set "since_java_23="
if %version% geq 23 set since_java_23="@%flags%\since-java-23.args"

rem Leave out the flags that would clash with the user's choice of collector or heap.
for %%o in (%JAVA_OPTS% %JDK_JAVA_OPTIONS% %JAVA_TOOL_OPTIONS%) do call :yield_to "%%~o"

"%java%" "@%flags%\common.args" %collector% %growth% %max_heap% %since_java_23% %young% %initial_heap% %JAVA_OPTS% ^
  "-Dmortise.home=%home_folder%" -cp "%home_folder%\lib\*" io.mortise.host.Main %*
exit /b %errorlevel%

rem The loop above splits at "=" too, so an option comes here without its value.
:yield_to
set "option=%~1"
for %%c in (Serial Parallel Z Shenandoah Epsilon) do if "%option%"=="-XX:+Use%%cGC" set "collector=" & set "young=" & set "growth="
if "%option:~0,4%"=="-Xmx" if /i "%option:~-1%"=="g" set "max_heap=" & exit /b
for %%n in ("%option:~0,4%" "%option%") do (
  for %%m in (-Xmx -XX:MaxHeapSize -XX:MaxRAMPercentage) do if "%%~n"=="%%m" set "max_heap=" & set "initial_heap=" & set "young=" & set "growth="
  for %%m in (-Xms -XX:InitialHeapSize -XX:InitialRAMPercentage) do if "%%~n"=="%%m" set "initial_heap=" & set "young=" & set "growth="
  for %%m in (-Xmn -XX:NewSize -XX:MaxNewSize) do if "%%~n"=="%%m" set "initial_heap=" & set "young="
)
exit /b
