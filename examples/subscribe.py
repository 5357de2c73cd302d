import json
import sys

from confluent_kafka import Consumer

consumer = Consumer({"bootstrap.servers": sys.argv[1], "group.id": "example", "auto.offset.reset": "earliest"})
consumer.subscribe(["tuyere.predictions"])
while True:
    if (record := consumer.poll(1)) is not None and not record.error():
        prediction = json.loads(record.value())
        gur = prediction["gur"]["1h"]
        print(prediction["furnace"], prediction["time"], gur["value"], gur["status"], flush=True)
