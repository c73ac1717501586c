@echo off
setlocal
set "PYTHON=python"
where py >nul 2>nul && set "PYTHON=py -3"
cd /d "%~dp0.."
%PYTHON% scripts\bootstrap.py || exit /b 1
.venv\Scripts\python.exe -m tests.soak %*
