panel: P1
rack: r1
