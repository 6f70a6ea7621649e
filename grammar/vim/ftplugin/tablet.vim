setlocal expandtab shiftwidth=2 softtabstop=2
setlocal comments=:##,:# commentstring=#\ %s
let b:undo_ftplugin = 'setlocal expandtab< shiftwidth< softtabstop< comments< commentstring<'
