check 'eleven at two' 22 "$(total 2 11)"
