# Appends each command's exit code and duration to a file that the daemon reads. Of the command itself only a
# signature is written: its length, and its first and last two characters.
if [[ -n ${TMUX-} && -n ${TMUX_PANE-} && -o interactive ]]; then
  zmodload zsh/datetime
  autoload -Uz add-zsh-hook
  typeset -g _panelog_file=$_panelog_folder/${${TMUX%,*}##*,}-${TMUX_PANE#%}
  typeset -g _panelog_signature= _panelog_started= _panelog_cancelled=${ZLE_LINE_ABORTED-}
  typeset -gi _panelog_count=0
  (umask 077 && : >>|$_panelog_file) 2>/dev/null

  _panelog_sign() {
    emulate -L zsh
    local text=${1//[[:space:]]/}
    _panelog_signature=${#text}:${text[1,2]}${${text[-2,-1]}:-$text}
  }

  _panelog_start() {
    _panelog_sign "$1"
    _panelog_started=$EPOCHREALTIME
  }

  _panelog_report() {
    local code=$? outcome=
    emulate -L zsh
    if [[ -n $_panelog_started ]]; then
      local -i duration=$(((EPOCHREALTIME - _panelog_started) * 1000))
      outcome="$code $duration"
    elif [[ $ZLE_LINE_ABORTED != "$_panelog_cancelled" ]]; then
      # On the screen, a line that Ctrl-C cancelled looks just like one that ran.
      _panelog_sign "$ZLE_LINE_ABORTED"
      outcome='cancelled -'
    fi
    _panelog_started= _panelog_cancelled=$ZLE_LINE_ABORTED
    [[ -n $outcome && -w $_panelog_file ]] || return 0
    ((++_panelog_count % 1000)) || : >|$_panelog_file
    print -r -- "v1 $outcome $_panelog_signature" 2>/dev/null >>|$_panelog_file
  }

  add-zsh-hook preexec _panelog_start
  add-zsh-hook precmd _panelog_report
fi
