id: 40
group: campus
status: reserved
