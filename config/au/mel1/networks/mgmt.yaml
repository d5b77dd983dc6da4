subnet: net-198-18-25
dns: [198.18.19.16]
search: main.example.net
