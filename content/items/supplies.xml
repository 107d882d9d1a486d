<?xml version="1.0" encoding="UTF-8"?>
<items>
  <item id="eel_broth" kind="potion" name="Eel broth" price="6" stack="5" ability="mend">
    <description>Best swallowed without looking.</description>
  </item>

  <item id="cellar_key" kind="key" name="Cellar key" tags="quest">
    <description>Green with salt.</description>
  </item>
</items>
