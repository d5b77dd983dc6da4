panel: DB 1
