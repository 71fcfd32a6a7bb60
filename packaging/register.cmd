@echo off
rem Lets a double-click open presets with this copy of Vertexlab. "register --remove" undoes that.
setlocal
set "classes=HKCU\Software\Classes"
set "type=Vertexlab.Portable"
if "%~1"=="--remove" goto remove

reg add "%classes%\%type%" /ve /d "Vertexlab preset" /f >nul
reg add "%classes%\%type%\DefaultIcon" /ve /d "%~dp0vertexlab.exe,0" /f >nul
reg add "%classes%\%type%\shell\open\command" /ve /d "\"%~dp0vertexlab.exe\" \"%%1\"" /f >nul
reg add "%classes%\.ron\OpenWithProgids" /v %type% /f >nul
reg add "%classes%\.ron" /ve /d %type% /f >nul
goto :eof

:remove
reg delete "%classes%\%type%" /f >nul
reg delete "%classes%\.ron\OpenWithProgids" /v %type% /f >nul
reg query "%classes%\.ron" /ve | find "%type%" >nul
if not errorlevel 1 reg delete "%classes%\.ron" /ve /f >nul
