#compdef pmpp
# Completion of pmpp's commands, options and exercises in zsh.
_pmpp() {
  local -a offers
  offers=(${(f)"$(${(Q)words[1]/#\~/$HOME} complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  offers=(${${offers%$'\t'}/$'\t'/:})
  _describe pmpp offers || _files
}

# zsh either loads this file as the function itself, or is given it to source.
if [[ $funcstack[1] == _pmpp ]]; then
  _pmpp "$@"
else
  (( $+functions[compdef] )) || { autoload -U compinit && compinit }
  compdef _pmpp pmpp
fi
