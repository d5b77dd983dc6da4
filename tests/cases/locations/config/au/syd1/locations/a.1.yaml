name: Row 1
parent: hall-a
renamed_from: row
