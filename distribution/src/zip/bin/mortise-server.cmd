@echo off
rem Starts Mortise. Takes what redis-server takes: [config-file] [--name value ...]
rem JAVA_OPTS adds JVM flags, and overrides those in lib\jvm.
setlocal
for %%h in ("%~dp0..") do set "home_folder=%%~fh"
call "%home_folder%\lib\find-java.cmd" || exit /b 1

set "flags=%home_folder%\lib\jvm"
for /f "usebackq eol=# delims=" %%s in ("%flags%\sizes.txt") do set "%%s"
rem A batch file has no quick way to learn the machine's or container's memory, so only -Xmx lowers this.
set "memory_mb=1048576"
set "young=wanted"
set "initial_heap=wanted"
set collector="@%flags%\collector.args"
set max_heap="@%flags%\max-heap.args"
set growth="@%flags%\growth.args"
set "since_java_23="
if %version% geq 23 set since_java_23="@%flags%\since-java-23.args"

rem Leave out the flags that would clash with the user's choice of collector or heap.
for %%o in (%JAVA_OPTS% %JDK_JAVA_OPTIONS% %JAVA_TOOL_OPTIONS%) do call :yield_to "%%~o"

set /a "young_mb=young_base + young_per_core * NUMBER_OF_PROCESSORS, young_fitting=memory_mb / memory_per_young"
if %young_mb% gtr %young_most% set "young_mb=%young_most%"
if %young_mb% gtr %young_fitting% set "young_mb=%young_fitting%"
set /a "initial_mb=young_mb + first_heap_beyond_young"
if defined young set "young=-Xmn%young_mb%m"
if defined initial_heap set "initial_heap=-Xms%initial_mb%m"

"%java%" "@%flags%\common.args" %collector% %growth% %max_heap% %since_java_23% %young% %initial_heap% %JAVA_OPTS% ^
  "-Dmortise.home=%home_folder%" -cp "%home_folder%\lib\*" io.mortise.host.Main %*
exit /b %errorlevel%

rem The loop above splits at "=" too, so an option comes here without its value.
:yield_to
set "option=%~1"
for %%c in (Serial Parallel Z Shenandoah Epsilon) do if "%option%"=="-XX:+Use%%cGC" set "collector=" & set "young=" & set "growth="
for /l %%g in (1,1,9) do if /i "%option%"=="-Xmx%%gg" set /a "memory_mb=%%g * 1024"
if "%option:~0,4%"=="-Xmx" if /i "%option:~-1%"=="g" set "max_heap=" & exit /b
for %%n in ("%option:~0,4%" "%option%") do (
  for %%m in (-Xmx -XX:MaxHeapSize -XX:MaxRAMPercentage) do if "%%~n"=="%%m" set "max_heap=" & set "initial_heap=" & set "young=" & set "growth="
  for %%m in (-Xms -XX:InitialHeapSize -XX:InitialRAMPercentage -XX:MaxRAM) do if "%%~n"=="%%m" set "initial_heap=" & set "young=" & set "growth="
  for %%m in (-Xmn -XX:NewSize -XX:MaxNewSize) do if "%%~n"=="%%m" set "initial_heap=" & set "young="
)
exit /b
