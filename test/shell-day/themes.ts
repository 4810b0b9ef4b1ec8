const BASH_TRANSIENT = String.raw`
PS1='\w on main\n❯ '
PROMPT_COMMAND='has_header=1'
drop_header() { if [[ -n $has_header ]]; then printf '\e[A\e[M'; fi; has_header=; }
bind -x '"\C-x\C-t": drop_header'
bind '"\C-m": "\C-x\C-t\C-j"'`;

const ZSH_TRANSIENT = `
full_prompt() { PROMPT=$'╭─ %~ main\\n╰─❯ ' }
short_prompt() { PROMPT='❯ '; zle reset-prompt }
precmd_functions+=(full_prompt)
zle -N zle-line-finish short_prompt`;

const FISH_TRANSIENT = String.raw`
function fish_prompt
    if set -q is_entered; printf '\e[0J❯ '; else; printf '╭─ %s main\n╰─❯ ' (prompt_pwd); end
end
function full_prompt --on-event fish_prompt; set -e is_entered; end
function enter
    if commandline --is-valid; set -g is_entered; commandline -f repaint; end
    commandline -f execute
end
bind \r enter`;

/** Each shell's rc lines for each kind of prompt. */
export const THEMES = {
  stock: { bash: '', zsh: '', fish: '' },
  'two-line': {
    bash: String.raw`PS1='\u@\h \w [\t]\n$ '`,
    zsh: String.raw`PROMPT=$'[%*] %n %1~\n%1~ %# '`,
    fish: String.raw`function fish_prompt; printf '\n%s on main\n❯ ' (prompt_pwd); end`,
  },
  'right-hand': {
    // bash does not erase the row that this wraps onto in a narrower pane, and the next output would be printed over it.
    bash: String.raw`PS1='\[\e7\e[999C\e[8D\t\e[J\e8\]\W > '`,
    zsh: `PROMPT='%n@%m %1~ %# ' RPROMPT='%? [%*]'`,
    fish: 'function fish_right_prompt; echo $status (prompt_pwd); end',
  },
  transient: { bash: BASH_TRANSIENT, zsh: ZSH_TRANSIENT, fish: FISH_TRANSIENT },
  starship: {
    bash: 'eval "$(starship init bash)"',
    zsh: 'eval "$(starship init zsh)"',
    fish: 'starship init fish | source; enable_transience',
  },
};

/** What people commonly have: Debian's history settings for bash, and Emacs keys. */
export const HABITS = {
  bash: 'HISTCONTROL=ignoreboth',
  zsh: 'bindkey -e; setopt hist_ignore_dups hist_ignore_space',
  fish: '',
};
