kea: false
silence: [looked-up]
