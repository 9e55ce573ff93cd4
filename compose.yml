# Rasa and the NLG server, for a bot that has been trained:
#   BOT=../my-bot S2STEMP_TOKEN=a-secret docker compose up --build

x-bot: &bot
  restart: unless-stopped
  volumes:
    # The whole folder, since a file that is mounted alone doesn't follow an editor's save.
    - type: bind
      source: ${BOT:?Set BOT to the folder of your bot}
      target: /bot
      read_only: true
  environment:
    S2STEMP_TOKEN: ${S2STEMP_TOKEN:?Set S2STEMP_TOKEN to a secret}

services:
  s2stemp:
    <<: *bot
    build: {context: ., target: server}
    # command: [--shadow]
    ports: ["127.0.0.1:5056:5056"]
    stop_grace_period: 20s

  rasa:
    <<: *bot
    build: {context: ., target: rasa}
    command: [run, --endpoints, /endpoints.yml]
    configs: [{source: endpoints, target: /endpoints.yml}]
    ports: ["127.0.0.1:5005:5005"]
    depends_on:
      s2stemp: {condition: service_healthy}

configs:
  endpoints:
    # This stands in for the bot's endpoints.yml. Add its action_endpoint and tracker_store here.
    content: |
      nlg:
        url: http://s2stemp:5056/nlg
        token: $${S2STEMP_TOKEN}
