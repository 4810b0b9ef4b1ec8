# Reports each command to panelog's daemon as it starts and ends. docs/shells.md has the format.
if [[ -n ${TMUX-} && -n ${TMUX_PANE-} && -o interactive ]]; then
  zmodload -F zsh/datetime p:EPOCHREALTIME
  typeset -g _panelog_file=$_panelog_folder/${${TMUX%,*}##*,}-${TMUX_PANE#%} _panelog_running=
  # The bytes that wait for the daemon.
  typeset -gi _panelog_waiting=0
  (umask 077 && : >>|"$_panelog_file") 2>/dev/null

  _panelog_write() {
    [[ -w $_panelog_file && ! -e $_panelog_file.hidden ]] || return 0
    [[ -s $_panelog_file ]] || _panelog_waiting=0
    if (((_panelog_waiting += $#1 + 4) > 262144)); then
      : >|$_panelog_file
      _panelog_waiting=$#1
    fi
    print -r -- "v2 $1" >>|$_panelog_file
  } 2>/dev/null

  _panelog_start() {
    local code=$?
    emulate -L zsh
    # With history off there is only the text as zsh has parsed it.
    local text=${1:-$3}
    _panelog_running=1
    _panelog_write "start $$ $EPOCHREALTIME $code text"$'\0'$PWD$'\0'${${text//$'\0'}[1,16000]}$'\0'
    # First, so that a slow prompt does not count as the command's time.
    precmd_functions=(_panelog_report ${precmd_functions:#_panelog_report})
  }

  _panelog_report() {
    local code=$?
    emulate -L zsh
    if [[ -n $_panelog_running ]]; then
      _panelog_write "end $$ $EPOCHREALTIME $code -"$'\0\0'
    else
      _panelog_write "prompt $$"
    fi
    _panelog_running=
    # Last, for the same reason.
    preexec_functions=(${preexec_functions:#_panelog_start} _panelog_start)
  }

  autoload -Uz add-zsh-hook
  add-zsh-hook preexec _panelog_start
  add-zsh-hook precmd _panelog_report
fi
