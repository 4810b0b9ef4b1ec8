_panelog_folder=/tmp/panelog-G5EQ6m/home/.local/state/panelog/tmux-6afe3e446d23b/shell
# shellcheck shell=bash
# Appends each command's exit code and duration to a file that the daemon reads. Of the command itself only a
# signature is written: its length, and its first and last two characters.
if [[ -n ${TMUX-} && -n ${TMUX_PANE-} && $- == *i* && ${PROMPT_COMMAND[*]-} != *_panelog_report* ]]; then
  _panelog_file=${TMUX%,*}
  _panelog_file=${_panelog_folder-}/${_panelog_file##*,}-${TMUX_PANE#%}
  _panelog_count=0
  _panelog_started=0
  _panelog_entry=
  (umask 077 && : >>"$_panelog_file") 2>/dev/null

  _panelog_report() {
    local code=$? now=${EPOCHREALTIME-} started=$_panelog_started last=$_panelog_entry duration=- text
    _panelog_started=0
    _panelog_entry=:$(HISTTIMEFORMAT='' builtin history 1)
    # Before 4.4 there is no PS0, and only a new history entry shows that a command ran.
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)) && [[ -n $last && $last != "$_panelog_entry" ]]; then started=1; fi
    if ((started == 0)) || [[ ! -w $_panelog_file ]]; then return "$code"; fi

    if [[ -n $now ]]; then duration=$(((${now//[!0-9]/} - started) / 1000)); fi
    text=${_panelog_entry#*[0-9][ *] }
    if ((${#text} > 2000)); then text=; fi
    text=${text//[[:space:]]/}
    if ((++_panelog_count % 1000 == 0)); then : >|"$_panelog_file"; fi
    printf 'v1 %s %s %s\n' "$code" "$duration" "${#text}:${text:0:2}${text:${#text}>2?-2:0}" 2>/dev/null >>"$_panelog_file"
    return "$code"
  }

  # PS0 is expanded as a command starts. This prints nothing, and notes the time without a subshell or a DEBUG trap.
  # shellcheck disable=SC2016
  PS0=${PS0-}'${_panelog_file:0:$((_panelog_started = ${EPOCHREALTIME:+${EPOCHREALTIME//[!0-9]/}} + 1, 0))}'
  # shellcheck disable=SC2178,SC2128 # as a string it names the first element, which must see $? first
  PROMPT_COMMAND=_panelog_report${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
  export -n PS0 PROMPT_COMMAND
fi

