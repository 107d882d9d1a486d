<?xml version="1.0" encoding="UTF-8"?>
<items>
  <item id="eel_broth" kind="potion" name="Eel broth" price="6" stack="5" ability="mend" colour="#8fd694">
    <description>Best swallowed without looking.</description>
  </item>

  <item id="cellar_key" kind="key" name="Cellar key" tags="quest" colour="#7fd1b9">
    <description>Green with salt.</description>
  </item>

  <item id="sluice_key" extends="cellar_key" name="Sluice key" colour="#f2c14e">
    <description>It was inside an eel.</description>
  </item>

  <item id="lantern" kind="treasure" name="Drowned lantern" tags="quest" colour="#ffd98a">
    <description>It has been burning under water for eleven years.</description>
  </item>
</items>
