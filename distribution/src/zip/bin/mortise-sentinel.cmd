@echo off
rem Starts a sentinel. Takes what redis-sentinel takes: config-file [--name value ...]
call "%~dp0mortise-server.cmd" %* --sentinel
exit /b %errorlevel%
