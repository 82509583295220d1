/** Each script only asks Maestro, so it never goes stale. With no suggestion, the shell completes file names. */
export const COMPLETION_SCRIPTS: Record<string, string> = {
  bash: `_maestro() {
  local IFS=$'\\n'
  COMPREPLY=($(maestro completions --word="$2" -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null))
}
complete -o default -F _maestro maestro`,

  zsh: `#compdef maestro
_maestro() {
  local -a found
  found=(\${(f)"$(maestro completions --word="$PREFIX" -- "\${(@)words[2,CURRENT-1]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _maestro ]]; then _maestro; else compdef _maestro maestro; fi`,

  fish: `function __maestro_complete
    set -l word (commandline -ct)
    set -l found (maestro completions --word="$word" -- (commandline -opc)[2..] 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path "$word"
    end
end
complete -c maestro -f -a '(__maestro_complete)'`,

  powershell: `Register-ArgumentCompleter -Native -CommandName maestro -ScriptBlock {
  param($word, $ast, $cursor)
  $before = $ast.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor }
  maestro completions "--word=$word" '--' @($before | ForEach-Object { $_.Extent.Text }) 2>$null
}`,
};
