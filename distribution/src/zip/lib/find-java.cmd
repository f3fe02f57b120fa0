@echo off
rem Part of every launcher in bin. Sets java and its major version, or fails.
rem It takes the Java in JAVA_HOME, else the one on PATH.

set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME:"=%\bin\java.exe"
set "version=0"
rem The line reads: openjdk full version "17.0.9+9"
for /f "tokens=4" %%l in ('call "%java%" -fullversion 2^>^&1 ^| findstr /c:" full version "') do (
  for /f "delims=.-+" %%v in ("%%~l") do set "version=%%v"
)
if %version% geq 17 exit /b 0
>&2 echo Java 17 or newer is needed: set JAVA_HOME, or put java on PATH
exit /b 1
