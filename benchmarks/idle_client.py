"""The yardstick of `benchmarks.xp`: a nextcord client that does nothing with a message. It is not run by itself."""

import os

import nextcord

nextcord.http.Route.BASE = os.environ["DISCORD_API_URL"]
client = nextcord.Client(
    intents=nextcord.Intents(guilds=True, members=True, guild_messages=True, message_content=True),
    chunk_guilds_at_startup=False,
    guild_ready_timeout=0.1,
)


@client.event
async def on_connect():
    """In place of nextcord's own handler, which syncs slash commands."""


@client.event
async def on_ready():
    print("ready", flush=True)


@client.event
async def on_message(message):
    if message.content == "the last":
        print("done", flush=True)


client.run(os.environ["DISCORD_TOKEN"])
