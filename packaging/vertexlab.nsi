; The Windows installer. It writes only to the user's own folders and registry, so it needs no administrator.
; scripts/package-windows defines VERSION, TREE, REMOVE and OUT.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name Vertexlab
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Vertexlab"

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define CLASSES "Software\Classes"
!define TYPE "Vertexlab.Preset"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Vertexlab"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON vertexlab.ico
!define MUI_UNICON vertexlab.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\vertexlab.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro ForEachExtension action
    !insertmacro ${action} .ron
    !insertmacro ${action} .glsl
    !insertmacro ${action} .vert
    !insertmacro ${action} .frag
!macroend

!macro Offer extension
    WriteRegStr HKCU "${CLASSES}\${extension}\OpenWithProgids" ${TYPE} ""
!macroend

!macro Withdraw extension
    DeleteRegValue HKCU "${CLASSES}\${extension}\OpenWithProgids" ${TYPE}
    DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}\OpenWithProgids"
    DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}"
!macroend

; Explorer reads file types and the PATH again only when it is told to.
!macro TellExplorer
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; Sets $0 to the user's PATH without this folder. One that is too long for NSIS must not be written back.
!macro ReadPathOrReturn
    ClearErrors
    ReadRegStr $0 HKCU Environment Path
    ${If} ${Errors}
        ; Either there is none, or it is too long to read.
        StrCpy $1 0
        ${Do}
            EnumRegValue $2 HKCU Environment $1
            IntOp $1 $1 + 1
            ${IfThen} $2 == Path ${|} Return ${|}
        ${LoopUntil} $2 == ""
    ${EndIf}
    StrLen $1 "$0;;;;$INSTDIR"
    IntOp $1 $1 + 1
    ${IfThen} $1 >= ${NSIS_MAX_STRLEN} ${|} Return ${|}
    ${WordReplace} ";$0;" ";$INSTDIR;" ";" "+" $0
    StrCpy $0 $0 -1 1
!macroend

Function AddToPath
    !insertmacro ReadPathOrReturn
    ${If} $0 == ""
        WriteRegExpandStr HKCU Environment Path $INSTDIR
    ${Else}
        WriteRegExpandStr HKCU Environment Path "$0;$INSTDIR"
    ${EndIf}
FunctionEnd

Function un.RemoveFromPath
    !insertmacro ReadPathOrReturn
    ${If} $0 == ""
        DeleteRegValue HKCU Environment Path
    ${Else}
        WriteRegExpandStr HKCU Environment Path $0
    ${EndIf}
FunctionEnd

Section
    SetOutPath $INSTDIR
    File /r "${TREE}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    ; The shortcut starts in this folder, and so do the file dialogs.
    SetOutPath $PROFILE
    CreateShortcut "$SMPROGRAMS\Vertexlab.lnk" "$INSTDIR\vertexlab.exe"

    WriteRegStr HKCU "${CLASSES}\${TYPE}" "" "Vertexlab preset"
    WriteRegStr HKCU "${CLASSES}\${TYPE}\DefaultIcon" "" "$INSTDIR\vertexlab.exe,0"
    WriteRegStr HKCU "${CLASSES}\${TYPE}\shell\open\command" "" '"$INSTDIR\vertexlab.exe" "%1"'
    !insertmacro ForEachExtension Offer
    ; Other programs write .ron files too, and one that has the type keeps it.
    ReadRegStr $0 HKCU "${CLASSES}\.ron" ""
    ReadRegStr $1 HKLM "${CLASSES}\.ron" ""
    ${If} "$0$1" == ""
        WriteRegStr HKCU "${CLASSES}\.ron" "" ${TYPE}
    ${EndIf}

    WriteRegStr HKCU "${LISTING}" DisplayName Vertexlab
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\vertexlab.exe"
    WriteRegStr HKCU "${LISTING}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1

    Call AddToPath
    !insertmacro TellExplorer
SectionEnd

; Progress, preferences and unsaved work are the user's, and stay.
Section Uninstall
    ClearErrors
    Delete "$INSTDIR\vertexlab.exe"
    ${If} ${Errors}
        Abort "Close Vertexlab, and try again."
    ${EndIf}
    !include "${REMOVE}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    Delete "$SMPROGRAMS\Vertexlab.lnk"

    ReadRegStr $0 HKCU "${CLASSES}\.ron" ""
    ${If} $0 == ${TYPE}
        DeleteRegValue HKCU "${CLASSES}\.ron" ""
    ${EndIf}
    !insertmacro ForEachExtension Withdraw
    DeleteRegKey HKCU "${CLASSES}\${TYPE}"

    ; The PATH spells the folder as the installer did.
    ReadRegStr $INSTDIR HKCU "${LISTING}" InstallLocation
    Call un.RemoveFromPath
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro TellExplorer
SectionEnd
