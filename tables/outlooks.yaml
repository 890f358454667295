# Factors on the assumptions of faults.yaml and of a scenario's `inference:`. They bracket what the
# records leave open, and are not measurements.
#   repair: on the time that a person takes
#   survives: on the chance that a fault survives the action which should cure it
#   longer_than: on the length of outage from which a part is taken to be broken
hopeful: {repair: 0.5, survives: 0, longer_than: 4}
gloomy: {repair: 2, survives: 3, longer_than: 0.25}
