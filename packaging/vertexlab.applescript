-- Finder hands files over as an Apple event, which winit does not pass on. So the application is this script, which
-- takes the event, and starts the program with the file's name.

on startWith(quotedFile)
    set program to POSIX path of (path to me) & "Contents/MacOS/vertexlab"
    do shell script quoted form of program & " " & quotedFile & " >/dev/null 2>&1 &"
end startWith

on run
    startWith("")
end run

on open chosenFiles
    repeat with chosen in chosenFiles
        startWith(quoted form of POSIX path of chosen)
    end repeat
end open
