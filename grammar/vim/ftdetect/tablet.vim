autocmd BufRead,BufNewFile *.tbl set filetype=tablet
