extends: panel
rack: r2
